"""The spaCy components, `load`, and the views of the data that they store on a `Doc`."""
