package dev.allot.engine.model.accounts;

/** A user in an account. */
public record Member(String account, String user, boolean isDefault, Terms terms) {}
