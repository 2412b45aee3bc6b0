"""What a learned player is told of a script: the functions that tell it, and the names of their places."""
