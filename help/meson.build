# The manual, man pages and completion.
