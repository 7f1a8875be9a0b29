package dev.allot.engine.model.accounts;

/**
 * Decayed usage in equivalent seconds. That of a user who has left still counts for the account.
 */
public record Usage(String account, String user, RankingAmounts seconds) {}
