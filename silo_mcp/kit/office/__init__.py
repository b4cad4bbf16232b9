"""Office applications for any world: mail, chat, documents, a directory, a calculator and a clock.

`model` holds the records and their conduct, `tools` the servers, and `fulltext` the search that they share. None is
imported until a world asks for one of their names.
"""
