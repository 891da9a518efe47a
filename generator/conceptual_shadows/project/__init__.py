"""The MkDocs project that holds a report: its folders, its memory and its built site."""
