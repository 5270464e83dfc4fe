"""The styles and script that every page shares."""
