package io.octex.format.deletes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.format.FakeIndex;
import io.octex.format.IndexException;
import io.octex.format.Manifest;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A delete that cannot be seen is never taken for one that is not there. */
class DeletesTest {
  /** What Hadoop makes of a folder that may be listed but not searched. */
  public static final class Unsearchable extends RawLocalFileSystem {
    @Override
    public FileStatus getFileStatus(org.apache.hadoop.fs.Path path) throws IOException {
      if (path.toString().contains("/deletes/")) {
        throw new FileNotFoundException(path.toString());
      }
      return super.getFileStatus(path);
    }
  }

  @TempDir Path folder;
  private FakeIndex index;
  private Manifest build;
  private Deletes deletes;
  private Deletes.Delete delete;
  private Path file;

  @BeforeEach
  void deleteAnId() throws IOException {
    index = new FakeIndex(folder.resolve("index"));
    build = index.store("a").manifest();
    deletes = new Deletes(index.storage());
    delete = add(7);
    file = index.folder().resolve(delete.file().path());
  }

  @Test
  void aFolderThatCannotBeSearchedIsAFault() throws IOException {
    Deletes unsearchable = new Deletes(index.storageOn(Unsearchable.class));
    assertThat(unsearchable.faults()).singleElement().asString().contains(delete.name());
    assertThat(KnownDeletes.NONE.refresh(unsearchable).unread()).hasSize(1);
  }

  @Test
  void aDanglingLinkIsAFaultAndCanBeUndone() throws IOException {
    Path target = Files.move(file, folder.resolve("target"));
    Files.createSymbolicLink(file, target);
    assertThat(deletes.faults()).isEmpty();

    Files.delete(target);
    assertThat(deletes.faults()).singleElement().asString().contains(delete.name());
    deletes.undo(deletes.list().get(0));
    assertThat(deletes.list()).isEmpty();
  }

  @Test
  void aDanglingLinkOrAFileInThePlaceOfTheFolderIsAFailure() throws IOException {
    Files.delete(file);
    Files.delete(file.getParent());
    Files.createSymbolicLink(file.getParent(), folder.resolve("unmounted"));
    assertThatThrownBy(deletes::list).hasMessageContainingAll("cannot list", "deletes");

    Files.delete(file.getParent());
    Files.createFile(file.getParent());
    assertThatThrownBy(deletes::list).hasMessageContainingAll("cannot list", "deletes");
  }

  @Test
  void anIndexThatIsGoneDoesNotPassForOneWithoutDeletes() throws IOException {
    Files.move(index.folder(), folder.resolve("moved"));
    assertThatThrownBy(() -> KnownDeletes.NONE.refresh(deletes))
        .isInstanceOf(IndexException.NoIndex.class);
  }

  @Test
  void aMisnamedFileHoldsUpNoOtherDelete() throws IOException {
    KnownDeletes before = KnownDeletes.NONE.refresh(deletes);
    Files.createFile(file.resolveSibling("0-notes.arrow"));
    add(8);

    KnownDeletes after = before.refresh(deletes);
    assertThat(after.unread()).singleElement().asString().contains("0-notes.arrow");
    assertThat(after.applyingTo(build).values())
        .hasSize(2)
        .extracting(ids -> ids.number(0))
        .contains(8L);
  }

  private Deletes.Delete add(long id) throws IOException {
    return deletes.add(Ids.of(IdType.INT64, new long[] {id}), build);
  }
}
