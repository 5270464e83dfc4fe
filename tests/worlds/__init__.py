"""Small text worlds, unlike one another, each with a demonstrator that knows the task but searches at random."""
