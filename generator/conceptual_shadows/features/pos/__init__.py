"""Parts of speech: what is left of a corpus's token vectors after occlusion, tag by tag."""
