"""Fitting the drawings to paper: choosing scales and a size, and splitting what does not fit."""
