package dev.allot.scheduler.api.jobs;

import com.google.protobuf.Empty;
import dev.allot.api.v1.DeleteProfilesRequest;
import dev.allot.api.v1.ListProfilesRequest;
import dev.allot.api.v1.ListProfilesResponse;
import dev.allot.api.v1.Profile;
import dev.allot.api.v1.ProfileServiceGrpc;
import dev.allot.api.v1.SetProfileRequest;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Pages;
import dev.allot.scheduler.followers.profiles.ProfileChecks;
import dev.allot.scheduler.followers.profiles.ProfileKey;
import dev.allot.scheduler.followers.profiles.ProfileLearner;
import dev.allot.scheduler.followers.profiles.ProfileTable;
import io.grpc.stub.StreamObserver;
import org.springframework.grpc.server.service.GrpcService;

/**
 * The profile methods of the public API. Each comes after what was learnt from the jobs that have
 * completed.
 */
@GrpcService
class ProfileEndpoint extends ProfileServiceGrpc.ProfileServiceImplBase {
  private final ProfileTable profiles;
  private final ProfileLearner learner;

  ProfileEndpoint(ProfileTable profiles, ProfileLearner learner) {
    this.profiles = profiles;
    this.learner = learner;
  }

  @Override
  public void listProfiles(
      ListProfilesRequest request, StreamObserver<ListProfilesResponse> observer) {
    String owner = owner("owner", request.getOwner());
    String program = Names.text("program", request.getProgram(), ProfileKey.MAX_PROGRAM);
    int size = Pages.size(request.getPageSize());
    ProfileKey after =
        Pages.lastKey(request.getPageToken(), place -> ProfileKey.atPlace(owner, place))
            .orElse(new ProfileKey(owner, "", 0, 0));
    learner.catchUp();
    Pages.Page<Profile> page =
        Pages.of(profiles.after(after, program, size + 1), size, one -> ProfileKey.of(one).place());
    Replies.reply(
        observer,
        ListProfilesResponse.newBuilder()
            .addAllProfiles(page.items())
            .setNextPageToken(page.nextToken())
            .build());
  }

  @Override
  public void setProfile(SetProfileRequest request, StreamObserver<Profile> observer) {
    Profile given = request.getProfile();
    Profile profile =
        ProfileChecks.checked(
            given.toBuilder().setOwner(owner("profile.owner", given.getOwner())).build());
    learner.catchUp();
    if (!profiles.save(profile, true)) {
      throw ApiErrors.precondition(
          "%s has %,d profiles, which is the limit. Remove some with allot profile delete."
              .formatted(profile.getOwner(), ProfileTable.MAX_PER_OWNER));
    }
    Replies.reply(observer, profile);
  }

  @Override
  public void deleteProfiles(DeleteProfilesRequest request, StreamObserver<Empty> observer) {
    String owner = owner("owner", request.getOwner());
    String program = Names.text("program", request.getProgram(), ProfileKey.MAX_PROGRAM);
    if (program.isEmpty()) {
      throw ApiErrors.invalid("program", "is empty. Name the program whose profiles are to go.");
    }
    learner.catchUp();
    if (!profiles.remove(owner, program)) {
      throw ApiErrors.notFound(owner + " has no profile of " + ApiErrors.quote(program) + ".");
    }
    Replies.reply(observer, Empty.getDefaultInstance());
  }

  private static String owner(String field, String given) {
    Caller caller = Caller.current();
    String owner = given.isEmpty() ? caller.name() : Names.name(field, given);
    if (!caller.actsFor(owner)) {
      throw ApiErrors.denied("Only an administrator sees or changes another user's profiles.");
    }
    return owner;
  }
}
