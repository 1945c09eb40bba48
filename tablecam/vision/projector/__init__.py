"""Aligning a projector with the table by what a camera sees of its light. It knows no game.

A projector's pixels count from the top left corner of its picture, as a web page's do.
"""
