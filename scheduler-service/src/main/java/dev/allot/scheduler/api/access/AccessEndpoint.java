package dev.allot.scheduler.api.access;

import com.google.protobuf.Empty;
import com.google.protobuf.Parser;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.AccessServiceGrpc;
import dev.allot.api.v1.DeleteGrantRequest;
import dev.allot.api.v1.DisableUserRequest;
import dev.allot.api.v1.DisabledUser;
import dev.allot.api.v1.EnableUserRequest;
import dev.allot.api.v1.Grant;
import dev.allot.api.v1.ListDisabledUsersRequest;
import dev.allot.api.v1.ListDisabledUsersResponse;
import dev.allot.api.v1.ListGrantsRequest;
import dev.allot.api.v1.ListGrantsResponse;
import dev.allot.api.v1.RevokeUserTokensRequest;
import dev.allot.api.v1.SetGrantRequest;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.database.StoredMessages;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Pages;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.scheduler.auth.AccessSync;
import dev.allot.scheduler.store.AccessStore;
import io.grpc.stub.StreamObserver;
import java.time.InstantSource;
import java.util.function.Function;
import javax.sql.DataSource;
import org.springframework.grpc.server.service.GrpcService;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The methods of the public API that disable users and let portals act for them. */
@GrpcService
class AccessEndpoint extends AccessServiceGrpc.AccessServiceImplBase {
  private static final int MAX_REASON = 1024;
  private static final int MAX_GRANTED_USERS = 10_000;

  private final AccessStore list;
  private final AccessSync keeper;
  private final JdbcClient reads;
  private final InstantSource clock;

  AccessEndpoint(AccessStore list, AccessSync keeper, DataSource database, InstantSource clock) {
    this.list = list;
    this.keeper = keeper;
    this.reads = JdbcClient.create(database);
    this.clock = clock;
  }

  @Override
  public void disableUser(DisableUserRequest request, StreamObserver<DisabledUser> observer) {
    String name = Names.name("name", request.getName());
    if (name.equals(Caller.current().name())) {
      throw ApiErrors.precondition("That would lock you out. Have another administrator do it.");
    }
    DisabledUser user =
        DisabledUser.newBuilder()
            .setName(name)
            .setReason(Names.text("reason", request.getReason(), MAX_REASON))
            .setDisabledBy(Caller.current().name())
            .setDisableTime(Timestamps.fromMillis(clock.millis()))
            .build();
    list.change(
        jdbc -> {
          cutOff(jdbc, name);
          return jdbc.sql("UPDATE standings SET disabled = ? WHERE name = ?")
              .params(user.toByteArray(), name)
              .update();
        });
    keeper.tellEngine();
    Replies.reply(observer, user);
  }

  @Override
  public void enableUser(EnableUserRequest request, StreamObserver<Empty> observer) {
    String name = Names.name("name", request.getName());
    if (list.change(
            jdbc ->
                jdbc.sql(
                        "UPDATE standings SET disabled = NULL WHERE name = ? AND disabled IS NOT NULL")
                    .param(name)
                    .update())
        == 0) {
      throw ApiErrors.notFound(name + " is not disabled.");
    }
    keeper.tellEngine();
    Replies.reply(observer, Empty.getDefaultInstance());
  }

  @Override
  public void listDisabledUsers(
      ListDisabledUsersRequest request, StreamObserver<ListDisabledUsersResponse> observer) {
    Pages.Page<DisabledUser> page =
        page(
            "SELECT disabled FROM standings WHERE disabled IS NOT NULL AND name > ? ORDER BY name LIMIT ?",
            request.getPageSize(),
            request.getPageToken(),
            DisabledUser.parser(),
            DisabledUser::getName);
    Replies.reply(
        observer,
        ListDisabledUsersResponse.newBuilder()
            .addAllUsers(page.items())
            .setNextPageToken(page.nextToken())
            .build());
  }

  @Override
  public void revokeUserTokens(RevokeUserTokensRequest request, StreamObserver<Empty> observer) {
    String name = Names.name("name", request.getName());
    list.change(jdbc -> cutOff(jdbc, name));
    Replies.reply(observer, Empty.getDefaultInstance());
  }

  @Override
  public void setGrant(SetGrantRequest request, StreamObserver<Grant> observer) {
    Grant grant = request.getGrant();
    Names.name("grant.portal", grant.getPortal());
    if (grant.getAllUsers() == (grant.getUsersCount() > 0)) {
      throw ApiErrors.invalid("grant.users", "name some users or set allUsers, and not both.");
    }
    Ranges.atMost("grant.users", grant.getUsersCount(), MAX_GRANTED_USERS);
    for (String user : grant.getUsersList()) {
      if (AccessStore.isRoot(Names.name("grant.users", user))) {
        throw ApiErrors.invalid("grant.users", "no portal may act for root. Leave it out.");
      }
    }
    list.change(
        jdbc ->
            jdbc.sql(
                    "INSERT INTO grants VALUES (?, ?) ON CONFLICT (portal) DO UPDATE SET record = excluded.record")
                .params(grant.getPortal(), grant.toByteArray())
                .update());
    Replies.reply(observer, grant);
  }

  @Override
  public void listGrants(ListGrantsRequest request, StreamObserver<ListGrantsResponse> observer) {
    Pages.Page<Grant> page =
        page(
            "SELECT record FROM grants WHERE portal > ? ORDER BY portal LIMIT ?",
            request.getPageSize(),
            request.getPageToken(),
            Grant.parser(),
            Grant::getPortal);
    Replies.reply(
        observer,
        ListGrantsResponse.newBuilder()
            .addAllGrants(page.items())
            .setNextPageToken(page.nextToken())
            .build());
  }

  @Override
  public void deleteGrant(DeleteGrantRequest request, StreamObserver<Empty> observer) {
    String portal = Names.name("portal", request.getPortal());
    if (list.change(jdbc -> jdbc.sql("DELETE FROM grants WHERE portal = ?").param(portal).update())
        == 0) {
      throw ApiErrors.notFound("The portal " + portal + " has no grant.");
    }
    Replies.reply(observer, Empty.getDefaultInstance());
  }

  private int cutOff(JdbcClient jdbc, String name) {
    return jdbc.sql(
            """
        INSERT INTO standings VALUES (?, ?) ON CONFLICT (name)
        DO UPDATE SET cutoff_millis = greatest(standings.cutoff_millis, excluded.cutoff_millis)
        """)
        .params(name, clock.millis())
        .update();
  }

  private <M> Pages.Page<M> page(
      String sql, int asked, String token, Parser<M> parser, Function<M, String> key) {
    int size = Pages.size(asked);
    return Pages.of(
        reads
            .sql(sql)
            .params(Pages.lastKey(token, Pages::text).orElse(""), size + 1)
            .query((row, _) -> StoredMessages.parse(parser, row.getBytes(1)))
            .list(),
        size,
        key);
  }
}
