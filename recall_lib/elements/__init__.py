"""Past work by kind (knowledge, action, judgement), from issue threads and from the archive."""
