package dev.allot.scheduler.partitions;

import com.google.protobuf.Empty;
import dev.allot.api.v1.CreatePartitionRequest;
import dev.allot.api.v1.DeletePartitionRequest;
import dev.allot.api.v1.GetPartitionRequest;
import dev.allot.api.v1.ListPartitionsRequest;
import dev.allot.api.v1.ListPartitionsResponse;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.PartitionServiceGrpc;
import dev.allot.api.v1.UpdatePartitionRequest;
import dev.allot.engine.Event;
import dev.allot.platform.calls.Replies;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.fields.Names;
import dev.allot.platform.fields.Times;
import dev.allot.platform.fields.UpdateMasks;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.messages.PartitionMessages;
import dev.allot.slurm.SyntaxException;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.grpc.server.service.GrpcService;

/** The partition methods of the public API. */
@GrpcService
class PartitionEndpoint extends PartitionServiceGrpc.PartitionServiceImplBase {
  private static final int MAX_HOST_LIST_CHARACTERS = 1 << 20;
  private static final List<String> CHANGEABLE =
      List.of("nodes", "is_default", "default_time", "max_time", "default_memory_per_cpu_mib");

  private final Leader leader;

  PartitionEndpoint(Leader leader) {
    this.leader = leader;
  }

  @Override
  public void getPartition(GetPartitionRequest request, StreamObserver<Partition> observer) {
    Replies.reply(observer, find(request.getName()));
  }

  @Override
  public void listPartitions(
      ListPartitionsRequest request, StreamObserver<ListPartitionsResponse> observer) {
    List<Partition> all =
        leader.snapshot().partitions().values().stream().map(PartitionMessages::message).toList();
    Replies.reply(observer, ListPartitionsResponse.newBuilder().addAllPartitions(all).build());
  }

  // The writes take turns, since an update reads a partition and then replaces it.
  @Override
  public synchronized void createPartition(
      CreatePartitionRequest request, StreamObserver<Partition> observer) {
    Replies.reply(observer, put(request.getPartition(), true));
  }

  @Override
  public synchronized void updatePartition(
      UpdatePartitionRequest request, StreamObserver<Partition> observer) {
    Partition given = request.getPartition();
    List<String> paths = UpdateMasks.paths(request.getUpdateMask(), given, "name", CHANGEABLE);
    Partition changed = UpdateMasks.merge(paths, given, find(given.getName()).toBuilder()).build();
    Replies.reply(observer, put(changed, false));
  }

  @Override
  public synchronized void deletePartition(
      DeletePartitionRequest request, StreamObserver<Empty> observer) {
    leader.apply(new Event.DeletePartition(Names.name("name", request.getName())));
    Replies.reply(observer, Empty.getDefaultInstance());
  }

  private Partition find(String name) {
    return Optional.ofNullable(leader.snapshot().partitions().get(name))
        .map(PartitionMessages::message)
        .orElseThrow(
            () -> ApiErrors.notFound("There is no partition " + ApiErrors.quote(name) + "."));
  }

  private Partition put(Partition asked, boolean isNew) {
    long defaultSeconds = Times.seconds("partition.defaultTime", asked.getDefaultTime());
    long maxSeconds = Times.seconds("partition.maxTime", asked.getMaxTime());
    if (maxSeconds > 0 && defaultSeconds > maxSeconds) {
      throw ApiErrors.invalid(
          "partition.defaultTime", "is longer than maxTime. Change one of them.");
    }
    if (asked.getDefaultMemoryPerCpuMib() < 0) {
      throw ApiErrors.invalid("partition.defaultMemoryPerCpuMib", "is negative. Give 0 or more.");
    }
    dev.allot.engine.cluster.Partition partition =
        new dev.allot.engine.cluster.Partition(
            Names.name("partition.name", asked.getName()),
            asked.getNodes(),
            members(asked.getNodes()),
            asked.getIsDefault(),
            defaultSeconds,
            maxSeconds,
            asked.getDefaultMemoryPerCpuMib());
    leader.apply(new Event.PutPartition(partition, isNew));
    return PartitionMessages.message(partition);
  }

  private static @Nullable Set<String> members(String nodes) {
    if (Names.text("partition.nodes", nodes, MAX_HOST_LIST_CHARACTERS).isBlank()) {
      throw ApiErrors.invalid(
          "partition.nodes", "is empty. Give a host list such as n[1-4], or ALL.");
    }
    try {
      return PartitionMessages.members(nodes);
    } catch (SyntaxException e) {
      throw ApiErrors.invalid("partition.nodes", String.valueOf(e.getMessage()));
    }
  }
}
