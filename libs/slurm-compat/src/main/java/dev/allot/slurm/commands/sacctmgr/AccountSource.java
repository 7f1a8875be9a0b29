package dev.allot.slurm.commands.sacctmgr;

import dev.allot.api.v1.Account;
import dev.allot.api.v1.AuditEntry;
import dev.allot.api.v1.ListAuditEntriesRequest;
import dev.allot.api.v1.ListNodeEventsRequest;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.NodeEvent;
import dev.allot.api.v1.Qos;
import java.util.List;

/** Reads the present accounts, members and QOS. An empty filter matches everything. */
public interface AccountSource {
  /** By name. */
  List<Account> accounts();

  /** By account and then user. */
  List<Member> members(List<String> accounts, List<String> users);

  List<Qos> qos();

  /** The latest first. */
  List<AuditEntry> audit(ListAuditEntriesRequest request);

  /** The latest first. Only a real cluster has any. */
  default List<NodeEvent> events(ListNodeEventsRequest request) {
    return List.of();
  }
}
