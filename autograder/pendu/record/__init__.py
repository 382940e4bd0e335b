"""Builds a hangman solver under the contest's size limit, for any list of words.

The solver draws its letters at random, favouring those that fit their neighbours in the pattern,
and reads the seed of each draw in its own data. The builder chooses the data that makes the draws
lucky on the list: a win costs a few bits, far less than storing the word would.

    program   the solver's text and the layout of its data
    patterns  every pattern that each word can show
    games     many games at once
    odds      the chance of winning from each of them, when the draws are really random
    training  the table of letter pairs that raises those chances
    steering  the seeds that turn chances into wins
    builder   the steps in order

The seeds are of no help on other words. The same list gives the same file on a given machine; with
another processor or NumPy, rounding may give another file of about the same strength.
"""
