"""The lesson's figures, drawn with anybody's functions, and the page that shows them."""
