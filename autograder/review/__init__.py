"""`autograder review`: a page on a TA's own machine, for deciding what needs a person."""
