package io.octex.builder.spark;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import org.apache.commons.lang3.SerializationUtils;

/**
 * A value as bytes of Java serialization, for a shuffle, a broadcast or a task's result. Those use
 * the cluster's serializer, which is often Kryo, and Spark's Kryo cannot handle records.
 */
public final class Serialized<T extends Serializable> implements Serializable {
  private static final long serialVersionUID = 1;

  private final byte[] bytes;

  public Serialized(T value) {
    bytes = SerializationUtils.serialize(value);
  }

  /**
   * Returns a fresh copy. Java looks for classes with the loader of the code that reads the stream,
   * so it is read here, in the job's jar, and not by a library of Spark's.
   */
  @SuppressWarnings("unchecked") // The constructor wrote a T.
  public T get() {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return (T) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("the driver and the executors have different job jars", e);
    }
  }
}
