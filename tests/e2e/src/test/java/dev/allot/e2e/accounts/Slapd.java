package dev.allot.e2e.accounts;

import com.unboundid.ldap.sdk.LDAPConnection;
import com.unboundid.ldap.sdk.Modification;
import com.unboundid.ldap.sdk.ModificationType;
import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.standalone.Ports;
import dev.allot.testing.Waiting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real OpenLDAP server on loopback, from the Debian packages that are unpacked in $SLAPD. */
final class Slapd implements AutoCloseable {
  static final String BASE = "dc=example,dc=org";
  private static final String MANAGER = "cn=manager," + BASE;
  private static final Path HOME = Path.of(System.getenv().getOrDefault("SLAPD", "/"));

  private final Path folder;
  private final int port = Ports.free(1).getFirst();
  private Child process;
  private LDAPConnection connection;

  Slapd(Path folder) throws Exception {
    this.folder = Files.createDirectory(folder.resolve("slapd"));
    Files.writeString(
        this.folder.resolve("slapd.conf"),
        """
        include HOME/etc/ldap/schema/core.schema
        include HOME/etc/ldap/schema/cosine.schema
        include HOME/etc/ldap/schema/nis.schema
        modulepath HOME/usr/lib/ldap
        moduleload back_mdb
        database mdb
        directory .
        suffix BASE
        rootdn cn=manager,BASE
        rootpw secret
        """
            .replace("HOME", HOME.toString())
            .replace("BASE", BASE));
    start();
    connection.add("dn: " + BASE, "objectClass: domain", "dc: example");
  }

  String url() {
    return "ldap://127.0.0.1:" + port;
  }

  void start() throws Exception {
    process =
        new Child(
            folder,
            Map.of(
                "LD_LIBRARY_PATH",
                Product.find(HOME.resolve("usr/lib"), "*-linux-gnu")
                    + ":"
                    + Product.find(HOME.resolve("lib"), "*-linux-gnu")),
            List.of(HOME + "/usr/sbin/slapd", "-d", "none", "-f", "slapd.conf", "-h", url()));
    process.awaitOutput("slapd starting");
    connection =
        Waiting.await()
            .ignoreExceptions()
            .until(
                () -> new LDAPConnection("127.0.0.1", port, MANAGER, "secret"),
                LDAPConnection::isConnected);
  }

  void addUser(String name, int uid) throws Exception {
    connection.add(
        "dn: " + user(name),
        "objectClass: account",
        "objectClass: posixAccount",
        "uid: " + name,
        "cn: " + name,
        "uidNumber: " + uid,
        "gidNumber: " + uid,
        "homeDirectory: /");
  }

  /** A group that lists its members by name. */
  void addPosixGroup(String name, int gid) throws Exception {
    connection.add(
        "dn: " + group(name), "objectClass: posixGroup", "cn: " + name, "gidNumber: " + gid);
  }

  /** A group that lists entries, of users or of other groups. */
  void addGroupOfNames(String name, String entry) throws Exception {
    connection.add(
        "dn: " + group(name), "objectClass: groupOfNames", "cn: " + name, "member: " + entry);
  }

  void setMembers(String group, String... names) throws Exception {
    connection.modify(group(group), new Modification(ModificationType.REPLACE, "memberUid", names));
  }

  void rename(String from, String to) throws Exception {
    connection.modifyDN(user(from), "uid=" + to, true);
  }

  static String group(String name) {
    return "cn=" + name + "," + BASE;
  }

  private static String user(String name) {
    return "uid=" + name + "," + BASE;
  }

  void stop() {
    connection.close();
    process.stop();
  }

  @Override
  public void close() {
    stop();
  }
}
