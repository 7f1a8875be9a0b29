package dev.allot.cli.shell;

/** Nothing more can be written to standard output, as when "head" has read enough. */
public final class OutputClosedException extends RuntimeException {}
