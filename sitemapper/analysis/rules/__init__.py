"""The audit's rules, in a file for each subject."""
