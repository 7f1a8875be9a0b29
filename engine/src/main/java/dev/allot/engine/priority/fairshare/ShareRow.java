package dev.allot.engine.priority.fairshare;

import dev.allot.engine.model.accounts.Association;

/**
 * One association's shares and usage, as a row of {@code sshare}.
 *
 * @param normalShares its part of its siblings' shares
 * @param rawUsage decayed, in equivalent seconds
 * @param normalUsage its part of the whole cluster's raw usage
 * @param running the equivalents that its running jobs hold
 * @param effectiveUsage its part of its siblings' usage, running jobs included
 * @param level normal shares over effective usage
 * @param fairShare for a user, the factor
 * @param target its part of the whole cluster's shares
 */
public record ShareRow(
    Association association,
    int depth,
    ShareSource source,
    double shares,
    double normalShares,
    double rawUsage,
    double normalUsage,
    double running,
    double effectiveUsage,
    double level,
    double fairShare,
    double target) {}
