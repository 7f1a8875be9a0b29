package dev.allot.engine.model.accounts;

/**
 * Those whose jobs count together against a limit. With a QOS it is all that QOS's jobs, or one
 * user's or one account's among them. Without one it is an account with all below it, or a member.
 *
 * @param partition empty unless the member has terms of their own for it
 */
public record Holder(String qos, String account, String user, String partition) {
  public static Holder ofQos(String qos) {
    return new Holder(qos, "", "", "");
  }

  public boolean isQos() {
    return !qos.isEmpty();
  }

  /** Whose limits they are, as a sentence names it. */
  public String label() {
    if (isQos()) {
      return "QOS " + qos;
    }
    return (user.isEmpty() ? "" : "user " + user + " in ")
        + "account "
        + account
        + (partition.isEmpty() ? "" : " in partition " + partition);
  }
}
