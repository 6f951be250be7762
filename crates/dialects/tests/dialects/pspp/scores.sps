DESCRIPTIVES rain shade (dim) /SAVE.
LIST Zrain dim.
