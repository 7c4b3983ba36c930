"""The names that come with a figure, from a catalogue or from the page itself."""
