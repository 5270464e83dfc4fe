"""The team behind `memco.open("http://…")`. It keeps copies of pages, so advice is worked out in this process."""
