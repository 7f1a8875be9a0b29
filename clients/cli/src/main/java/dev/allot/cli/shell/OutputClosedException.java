package dev.allot.cli.shell;

/** Standard output has been closed, as happens when "head" has read enough. */
public final class OutputClosedException extends RuntimeException {}
