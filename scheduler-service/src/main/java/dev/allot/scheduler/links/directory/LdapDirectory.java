package dev.allot.scheduler.links.directory;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.graph.Traverser;
import com.unboundid.ldap.sdk.DN;
import com.unboundid.ldap.sdk.ExtendedResult;
import com.unboundid.ldap.sdk.Filter;
import com.unboundid.ldap.sdk.LDAPConnection;
import com.unboundid.ldap.sdk.LDAPConnectionOptions;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.LDAPRuntimeException;
import com.unboundid.ldap.sdk.ResultCode;
import com.unboundid.ldap.sdk.SearchRequest;
import com.unboundid.ldap.sdk.SearchResult;
import com.unboundid.ldap.sdk.SearchResultEntry;
import com.unboundid.ldap.sdk.SearchScope;
import com.unboundid.ldap.sdk.controls.SimplePagedResultsControl;
import com.unboundid.ldap.sdk.extensions.StartTLSExtendedRequest;
import com.unboundid.util.ssl.HostNameSSLSocketVerifier;
import com.unboundid.util.ssl.PEMFileTrustManager;
import com.unboundid.util.ssl.SSLUtil;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.slurm.Printable;
import io.grpc.StatusRuntimeException;
import java.io.File;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;

/**
 * The users and groups of an LDAP server. A group has those that it lists by name or by entry,
 * those of the groups that it lists, and those whose primary group it is.
 */
record LdapDirectory(URI url, DirectorySettings settings) implements Directory {
  private static final int PATIENCE_MILLIS = 20_000;
  private static final int PAGE_SIZE = 500;
  private static final int LDAP_PORT = 389;
  private static final int LDAPS_PORT = 636;
  private static final List<String> IDS =
      List.of("entryUUID", "objectGUID", "ipaUniqueID", "nsUniqueId");
  private static final List<String> LISTS = List.of("member", "uniqueMember");

  @Override
  public Map<String, Set<Person>> members(Set<String> groups, Optional<Pattern> matching) {
    try (LDAPConnection connection = connect()) {
      Map<DN, Person> people = new HashMap<>();
      SetMultimap<String, Person> byName = HashMultimap.create();
      SetMultimap<String, Person> byPrimaryGroup = HashMultimap.create();
      for (SearchResultEntry user :
          search(
              connection,
              Filter.create(settings.userFilter()),
              Stream.concat(IDS.stream(), Stream.of(settings.userAttribute(), "gidNumber")))) {
        if (user.hasAttribute(settings.userAttribute())) {
          Person person =
              new Person(
                  IDS.stream()
                      .filter(user::hasAttribute)
                      .findFirst()
                      .map(id -> HexFormat.of().formatHex(user.getAttributeValueBytes(id)))
                      .orElse(user.getDN()),
                  requireNonNull(user.getAttributeValue(settings.userAttribute())));
          people.put(user.getParsedDN(), person);
          byName.put(person.name(), person);
          values(user, "gidNumber").forEach(gid -> byPrimaryGroup.put(gid, person));
        }
      }
      Map<DN, SearchResultEntry> all = new HashMap<>();
      for (SearchResultEntry group :
          search(
              connection,
              Filter.create(settings.groupFilter()),
              Stream.concat(LISTS.stream(), Stream.of("cn", "memberUid", "gidNumber")))) {
        all.put(group.getParsedDN(), group);
      }
      Map<String, Set<Person>> members = new HashMap<>();
      for (SearchResultEntry top : all.values()) {
        for (String name :
            values(top, "cn")
                .filter(
                    name ->
                        groups.contains(name)
                            || matching
                                .filter(pattern -> pattern.matcher(name).matches())
                                .isPresent())
                .toList()) {
          Set<Person> found = members.computeIfAbsent(name, _ -> new HashSet<>());
          for (SearchResultEntry group :
              Traverser.<SearchResultEntry>forGraph(
                      outer ->
                          listed(outer)
                              .flatMap(entry -> Stream.ofNullable(all.get(entry)))
                              .toList())
                  .breadthFirst(top)) {
            listed(group)
                .flatMap(entry -> Stream.ofNullable(people.get(entry)))
                .forEach(found::add);
            values(group, "memberUid").forEach(user -> found.addAll(byName.get(user)));
            values(group, "gidNumber").forEach(gid -> found.addAll(byPrimaryGroup.get(gid)));
          }
        }
      }
      return members;
    } catch (LDAPException | LDAPRuntimeException | GeneralSecurityException failure) {
      throw unavailable(failure);
    }
  }

  @Override
  public Set<String> known(Set<String> names) {
    Filter named =
        Filter.createORFilter(
            names.stream()
                .map(name -> Filter.createEqualityFilter(settings.userAttribute(), name))
                .toList());
    try (LDAPConnection connection = connect()) {
      return search(
              connection,
              Filter.createANDFilter(Filter.create(settings.userFilter()), named),
              Stream.of(settings.userAttribute()))
          .stream()
          .flatMap(user -> values(user, settings.userAttribute()))
          .collect(Collectors.toSet());
    } catch (LDAPException | GeneralSecurityException failure) {
      throw unavailable(failure);
    }
  }

  @Override
  public boolean reusesIds() {
    return false;
  }

  /** The entries that a group lists. */
  private Stream<DN> listed(SearchResultEntry group) {
    // Active Directory gives a long list in ranges, of which this would be only the first.
    if (group.getAttributes().stream()
        .anyMatch(attribute -> attribute.getName().contains(";range="))) {
      throw ApiErrors.unavailable(
          "The directory gives only a part of the members of "
              + group.getDN()
              + ". Divide it into nested groups.");
    }
    return LISTS.stream()
        .flatMap(list -> values(group, list))
        .map(
            entry -> {
              try {
                return new DN(entry.replaceFirst("#'[01]*'B$", ""));
              } catch (LDAPException failure) {
                throw new LDAPRuntimeException(failure);
              }
            });
  }

  private static Stream<String> values(SearchResultEntry entry, String attribute) {
    return Stream.ofNullable(entry.getAttributeValues(attribute)).flatMap(Stream::of);
  }

  /** A limit that the server sets on the number of entries is an error. */
  private List<SearchResultEntry> search(
      LDAPConnection connection, Filter filter, Stream<String> attributes) throws LDAPException {
    SearchRequest request =
        new SearchRequest(
            settings.base(), SearchScope.SUB, filter, attributes.toArray(String[]::new));
    List<SearchResultEntry> entries = new ArrayList<>();
    SimplePagedResultsControl page = null;
    do {
      request.setControls(
          new SimplePagedResultsControl(PAGE_SIZE, page == null ? null : page.getCookie()));
      SearchResult result = connection.search(request);
      entries.addAll(result.getSearchEntries());
      page = SimplePagedResultsControl.get(result);
    } while (page != null && page.moreResultsToReturn());
    return entries;
  }

  /** The answers decide who may run, so they come over TLS from any host but this one. */
  private LDAPConnection connect() throws LDAPException, GeneralSecurityException {
    LDAPConnectionOptions options = new LDAPConnectionOptions();
    options.setConnectTimeoutMillis(PATIENCE_MILLIS);
    options.setResponseTimeoutMillis(PATIENCE_MILLIS);
    options.setSSLSocketVerifier(new HostNameSSLSocketVerifier(true));
    SSLSocketFactory tls =
        settings.caFile().isEmpty()
            ? SSLContext.getDefault().getSocketFactory()
            : new SSLUtil(new PEMFileTrustManager(new File(settings.caFile())))
                .createSSLSocketFactory();
    boolean secure = url.getScheme().equals("ldaps");
    LDAPConnection connection =
        new LDAPConnection(
            secure ? tls : null,
            options,
            url.getHost(),
            url.getPort() > 0 ? url.getPort() : secure ? LDAPS_PORT : LDAP_PORT);
    try {
      if (!secure && !requireNonNull(connection.getConnectedInetAddress()).isLoopbackAddress()) {
        ExtendedResult started =
            connection.processExtendedOperation(new StartTLSExtendedRequest(tls));
        if (!started.getResultCode().equals(ResultCode.SUCCESS)) {
          throw new LDAPException(started.getResultCode(), "it does not offer StartTLS");
        }
      }
      if (!settings.bindDn().isEmpty()) {
        connection.bind(settings.bindDn(), settings.password());
      }
      return connection;
    } catch (LDAPException failure) {
      connection.close();
      throw failure;
    }
  }

  private StatusRuntimeException unavailable(Exception failure) {
    return ApiErrors.unavailable(
        "The directory at %s gave no whole answer: %s."
            .formatted(
                url,
                Ascii.truncate(
                    Printable.line(String.valueOf(Throwables.getRootCause(failure).getMessage())),
                    300,
                    "...")));
  }
}
