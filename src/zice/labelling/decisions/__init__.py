"""What people decide on the review page: read, merged, and tied to images by content."""
