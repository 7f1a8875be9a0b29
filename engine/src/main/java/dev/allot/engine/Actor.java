package dev.allot.engine;

/** Who asks for a change. */
public record Actor(String name, boolean administrator) {}
