//! The invariants of the table of touches between two steps.

use super::Touches;
use crate::event::Side;
use crate::group::Groups;
use crate::view::View;

impl Touches {
    pub fn validate(&self, view: View<'_>) {
        let View { store, rules, .. } = view;
        assert_eq!((self.iter().count(), self.len() + self.free.len()), (self.len(), self.links.len()));
        for (slot, touch) in self.touches.values() {
            let link = self.links[slot];
            assert!(link.live && self.find(link.volumes) == Some(slot) && link.volumes[0] < link.volumes[1]);
            assert!(view.obstacles(link.volumes).is_empty(), "the rules forbid {touch:?}");
            assert!(touch.contact.is_none() || rules.contacts.lists(link.groups[0], link.groups[1]), "{touch:?}");
            for (side, volume) in touch.sides.iter().zip(link.volumes) {
                assert_eq!(Side { parts: Default::default(), ..*side }, store.side(volume, Default::default()));
            }
        }
        let mut listed = 0;
        for (actor, row) in self.by_actor.iter() {
            let touching: Groups = self.of(actor).map(|touch| touch.other().groups).collect();
            let combined: Groups = self.of(actor).map(|touch| touch.mine().groups | touching).collect();
            assert!(self.of(actor).all(|touch| touch.mine().actor.slot == actor));
            assert_eq!(self.list(actor).count(), row.count as usize);
            assert_eq!((row.touching, row.combined, row.change), (touching, combined, None), "{actor:?}");
            listed += row.count as usize;
        }
        assert_eq!(listed, 2 * self.len());
    }
}
