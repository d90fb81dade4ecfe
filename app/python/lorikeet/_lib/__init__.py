"""The compiled module, and in a wheel the libraries that it loads."""
