package dev.allot.engine.model.accounts;

import java.util.Map;

/**
 * A user in an account.
 *
 * @param partitions by partition, what stands in place of the terms there
 * @param confined whether the user's jobs may run only in those partitions
 */
public record Member(
    String account,
    String user,
    boolean isDefault,
    Terms terms,
    Map<String, Terms> partitions,
    boolean confined) {
  /** One whose terms are the same in every partition. */
  public Member(String account, String user, boolean isDefault, Terms terms) {
    this(account, user, isDefault, terms, Map.of(), false);
  }
}
