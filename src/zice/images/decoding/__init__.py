"""The decoders behind `zice.images.reading`."""
