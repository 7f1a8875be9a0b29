package dev.allot.slurm.commands.sacctmgr;

import dev.allot.api.v1.Account;
import dev.allot.api.v1.AuditEntry;
import dev.allot.api.v1.ListAuditEntriesRequest;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Qos;
import java.util.List;

/** What the cluster holds now. An empty filter leaves nothing out. */
public interface Directory {
  /** By name. */
  List<Account> accounts();

  /** By account and then user. */
  List<Member> members(List<String> accounts, List<String> users);

  List<Qos> qos();

  /** The latest first. */
  List<AuditEntry> audit(ListAuditEntriesRequest request);
}
