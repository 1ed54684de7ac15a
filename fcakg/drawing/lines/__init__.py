"""Line diagrams: dots, straight edges, and labels that keep clear of both."""
