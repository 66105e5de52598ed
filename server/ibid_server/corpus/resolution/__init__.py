"""Works out which definition a use of a name means, from the text alone and on demand."""
