"""The parser's side: a tidied copy of the text goes in, and plain lists come out."""
