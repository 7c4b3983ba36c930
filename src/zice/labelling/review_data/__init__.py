"""What the review page is made from: names, pictures and likenesses."""
