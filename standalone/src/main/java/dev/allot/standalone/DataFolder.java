package dev.allot.standalone;

import dev.allot.platform.auth.PrivateFiles;
import dev.allot.platform.errors.SettingException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The folder that holds all of a local cluster's state. It is locked while that runs. */
public final class DataFolder implements AutoCloseable {
  /** Open MPI names its shared memory by host, so ranks on different nodes would collide. */
  private static final String NODES_ON_ONE_HOST =
      "export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo\n";

  private final Path root;
  private final FileChannel lock;

  private DataFolder(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  /** Makes the folder if need be, takes it, and removes the last start's {@code env}. */
  public static DataFolder take(Path path) {
    try {
      Path root = Files.createDirectories(path).toRealPath();
      FileChannel lock =
          FileChannel.open(
              root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock() == null) {
        lock.close();
        throw new SettingException(
            "Another cluster is running in " + root + ".",
            "Stop it, or choose another folder with --data.");
      }
      DataFolder folder = new DataFolder(root, lock);
      folder.removeEnv();
      return folder;
    } catch (IOException failure) {
      throw new SettingException(
          "Cannot use " + path + " as the data folder (" + failure + ").",
          "Choose a folder that this user can write with --data.");
    }
  }

  public Path resolve(String name) {
    return root.resolve(name);
  }

  public Path env() {
    return resolve("env");
  }

  /** Writes the file that tells scripts that the cluster is ready, and how to reach it. */
  void writeEnv(Addresses addresses, String token, Path commands, int nodes) throws IOException {
    PrivateFiles.write(
        env(),
        """
        export ALLOT_URL=%s
        export ALLOT_GRPC=%s
        export ALLOT_TOKEN=%s
        export PATH=%s:"$PATH"
        """
                .formatted(
                    addresses.url(), Addresses.local(addresses.grpc()), token, quoted(commands))
            + (nodes > 1 ? NODES_ON_ONE_HOST : ""));
  }

  void removeEnv() throws IOException {
    Files.deleteIfExists(env());
  }

  /** A path as one word of a shell command. */
  static String quoted(Path path) {
    String text = path.toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
