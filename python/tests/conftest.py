"""What all the tests need."""

import signal

# A shell has its background jobs ignore Ctrl-C, and a test that sends it would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)
