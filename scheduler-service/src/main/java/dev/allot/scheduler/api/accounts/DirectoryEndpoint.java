package dev.allot.scheduler.api.accounts;

import com.google.common.collect.Sets;
import dev.allot.api.v1.CheckUsersRequest;
import dev.allot.api.v1.CheckUsersResponse;
import dev.allot.api.v1.DirectoryServiceGrpc;
import dev.allot.api.v1.SyncDirectoryRequest;
import dev.allot.api.v1.SyncDirectoryResponse;
import dev.allot.engine.Snapshot;
import dev.allot.platform.limits.ConcurrencyLimit;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.scheduler.api.policy.GroupUpkeep;
import dev.allot.scheduler.followers.accounts.DirectorySync;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.directory.Directory;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.grpc.server.service.GrpcService;

/** The directory methods of the public API. */
@GrpcService
class DirectoryEndpoint extends DirectoryServiceGrpc.DirectoryServiceImplBase {
  private static final int MAX_NAMES = 200;
  private static final int MAX_LINES = 10_000;

  private final Directory directory;
  private final DirectorySync sync;
  private final GroupUpkeep groups;
  private final Leader leader;
  private final ConcurrencyLimit lookups =
      new ConcurrencyLimit(
          4, 1, Duration.ofSeconds(5), "Too many names are being looked up. Try again shortly.");

  DirectoryEndpoint(Directory directory, DirectorySync sync, GroupUpkeep groups, Leader leader) {
    this.groups = groups;
    this.directory = directory;
    this.sync = sync;
    this.leader = leader;
  }

  @Override
  public void syncDirectory(
      SyncDirectoryRequest request, StreamObserver<SyncDirectoryResponse> observer) {
    // Only the leader may change accounts.
    Snapshot _ = leader.snapshot();
    SyncDirectoryResponse done = sync.sync(request.getValidateOnly(), request.getForce());
    Replies.reply(
        observer,
        SyncDirectoryResponse.newBuilder()
            .addAllChanges(shortened(done.getChangesList()))
            .addAllWarnings(shortened(done.getWarningsList()))
            .addAllWarnings(groups.refresh(request.getValidateOnly(), request.getForce()))
            .build());
  }

  @Override
  public void checkUsers(CheckUsersRequest request, StreamObserver<CheckUsersResponse> observer) {
    Ranges.atMost("names", request.getNamesCount(), MAX_NAMES);
    Set<String> names =
        request.getNamesList().stream()
            .map(name -> Names.name("names", name))
            .collect(Collectors.toCollection(TreeSet::new));
    Set<String> known = names.isEmpty() ? names : lookups.pass(() -> directory.known(names));
    Replies.reply(
        observer,
        CheckUsersResponse.newBuilder().addAllUnknown(Sets.difference(names, known)).build());
  }

  private static List<String> shortened(List<String> lines) {
    return lines.size() <= MAX_LINES
        ? lines
        : Stream.concat(
                lines.stream().limit(MAX_LINES),
                Stream.of("and %,d more".formatted(lines.size() - MAX_LINES)))
            .toList();
  }
}
