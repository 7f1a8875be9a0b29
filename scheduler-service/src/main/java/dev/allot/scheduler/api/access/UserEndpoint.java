package dev.allot.scheduler.api.access;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Empty;
import dev.allot.api.v1.CreateUserRequest;
import dev.allot.api.v1.DeleteUserRequest;
import dev.allot.api.v1.GetUserRequest;
import dev.allot.api.v1.ListUsersRequest;
import dev.allot.api.v1.ListUsersResponse;
import dev.allot.api.v1.UpdateUserRequest;
import dev.allot.api.v1.User;
import dev.allot.api.v1.UserServiceGrpc;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Pages;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.platform.rpc.fields.UpdateMasks;
import dev.allot.scheduler.store.UserTable;
import io.grpc.stub.StreamObserver;
import java.util.List;
import org.springframework.grpc.server.service.GrpcService;

/** The user methods of the public API. */
@GrpcService
class UserEndpoint extends UserServiceGrpc.UserServiceImplBase {
  private static final int MAX_GROUPS = 1024;

  private final UserTable users;

  UserEndpoint(UserTable users) {
    this.users = users;
  }

  @Override
  public void getUser(GetUserRequest request, StreamObserver<User> observer) {
    if (!Caller.current().actsFor(request.getName())) {
      throw ApiErrors.denied("Only an administrator reads another user's record.");
    }
    Replies.reply(observer, find(request.getName()));
  }

  @Override
  public void listUsers(ListUsersRequest request, StreamObserver<ListUsersResponse> observer) {
    int size = Pages.size(request.getPageSize());
    String after = Pages.lastKey(request.getPageToken(), Pages::text).orElse("");
    Pages.Page<User> page = Pages.of(users.after(after, size + 1), size, User::getName);
    Replies.reply(
        observer,
        ListUsersResponse.newBuilder()
            .addAllUsers(page.items())
            .setNextPageToken(page.nextToken())
            .build());
  }

  @Override
  public void createUser(CreateUserRequest request, StreamObserver<User> observer) {
    User user = checked(request.getUser());
    if (!users.add(user)) {
      throw ApiErrors.alreadyExists(user.getName() + " has a record already. Update it instead.");
    }
    Replies.reply(observer, user);
  }

  @Override
  public synchronized void updateUser(UpdateUserRequest request, StreamObserver<User> observer) {
    User given = request.getUser();
    List<String> changeable =
        User.getDescriptor().getFields().stream().skip(1).map(FieldDescriptor::getName).toList();
    List<String> paths = UpdateMasks.paths(request.getUpdateMask(), given, "name", changeable);
    User user = checked(UpdateMasks.merge(paths, given, find(given.getName()).toBuilder()).build());
    users.replace(user);
    Replies.reply(observer, user);
  }

  @Override
  public void deleteUser(DeleteUserRequest request, StreamObserver<Empty> observer) {
    users.remove(find(request.getName()).getName());
    Replies.reply(observer, Empty.getDefaultInstance());
  }

  private User find(String name) {
    return users
        .find(Names.name("name", name))
        .orElseThrow(() -> ApiErrors.notFound("There is no record of " + name + "."));
  }

  private static User checked(User user) {
    Names.name("user.name", user.getName());
    Ranges.within("user.uid", user.getUid(), Integer.MAX_VALUE);
    Ranges.within("user.gid", user.getGid(), Integer.MAX_VALUE);
    Ranges.atMost("user.groups", user.getGroupsCount(), MAX_GROUPS);
    user.getGroupsList().forEach(group -> Ranges.within("user.groups", group, Integer.MAX_VALUE));
    return user;
  }
}
