"""The rewriters. They are pure: text and a way to locate entries in, text out."""
