"""The spaCy components, `load`, the data that they store on a `Doc`, and the views of that data."""
