"""Pages as content: their main text, their links and rank, their usefulness."""
