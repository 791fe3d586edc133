//! The two contest formats, *Rescue* and *Safe Path*.
