"""The command line. Parsing loads none of the library, so that --help is instant."""
