"""One reader per data set. Each yields every published row, with a flaw on those unfit for training."""
